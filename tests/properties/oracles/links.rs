pub fn seeds() -> Vec<Vec<u8>> { vec![] }
pub fn check(_: &[u8]) {}
