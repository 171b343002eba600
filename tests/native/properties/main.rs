//! Properties of the whole: of each parser on damaged input, and of the engine on any replies.

mod damage;
mod engine;
mod oracles;
mod parsers;
