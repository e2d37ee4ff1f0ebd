//! What ASER's users call: an eventuality by id or by words, partial match, and its neighbours.
