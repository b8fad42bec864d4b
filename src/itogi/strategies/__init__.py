"""Ways to put a long text through a model with a short context, for any kind of document."""
