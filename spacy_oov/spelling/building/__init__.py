"""Gathering a language's words, and making typos to train on. A saved pipeline seldom needs it."""
