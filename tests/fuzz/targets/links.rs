#![no_main]

reflexion_fuzz::target!(links);
