"""One module for each checked-in coefficient header. Each defines `header() -> Header`."""
