"""One `Host` for each agent host. To add one, write its module and give it a row in `registry`."""
