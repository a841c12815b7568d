"""The handlers of the console's JSON routes, one file for each page. app.py lists them."""
