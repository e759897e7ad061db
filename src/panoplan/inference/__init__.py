"""From photos to layouts: the predictor, its models and the batch runner."""
