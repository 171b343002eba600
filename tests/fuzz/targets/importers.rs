#![no_main]

reflexion_fuzz::target!(importers);
