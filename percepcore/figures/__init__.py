"""Result to plotly figure. The pages and the report show the same figures."""
