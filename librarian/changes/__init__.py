"""A change to several files, which is made whole or not at all and can be taken back."""
