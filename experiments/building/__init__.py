"""Building and training the data that the package ships."""
