"""Entities and relations: annotated sentences, their scores, and models that decide both together."""
