"""The only part that imports Streamlit: session state, controls, and how blocks are shown."""
