"""Rebuilds the verifier that joins photos, from rendered homes."""
