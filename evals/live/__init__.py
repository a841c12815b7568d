"""What it takes to judge a live model, which words and orders its calls in its own way."""
