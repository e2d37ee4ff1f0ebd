//! Tests of this area, one file a topic.
