"""The built-in models: a frozen DINOv2 backbone and a head trained on rendered rooms."""
