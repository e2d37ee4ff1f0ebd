//! Pages and graph formats.
