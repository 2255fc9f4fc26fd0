"""What SON, sampling and DIC share: they hold one chunk of the baskets at a time."""
