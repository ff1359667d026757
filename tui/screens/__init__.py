"""The screens of the app, and their stylesheets."""
