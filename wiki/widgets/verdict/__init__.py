"""A widget's verdict, laid out for its template."""
