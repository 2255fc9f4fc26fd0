"""The covers of stored patterns: the baskets or objects of some source that hold each one.

patterns.py  Choose the stored patterns, and lay out every kind as rules.
reading.py   The options that read a source as the mined one was read.
baskets.py   Find the baskets that hold each pattern, by bitmaps.
objects.py   Find the objects that hold each sequence, by the scan that counts them.
"""
