"""Making a fit. Imported only when one is made or fetched from the cache."""
