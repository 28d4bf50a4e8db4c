"""What each page says about a study, free of Streamlit, so that the report says the same."""
