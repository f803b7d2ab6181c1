"""bparse inside other libraries."""
