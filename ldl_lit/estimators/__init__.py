"""The estimators: one file for each, beside their base classes. Import them from `ldl_lit`."""
