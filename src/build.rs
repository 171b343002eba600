//! Sets `cfg(release)` for the optimised page, which is the one that is split (see `later/`).

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    println!("cargo::rustc-check-cfg=cfg(release)");
    let is = |name, value| std::env::var(name).is_ok_and(|found| found == value);
    if is("PROFILE", "release") && is("CARGO_CFG_TARGET_ARCH", "wasm32") {
        println!("cargo::rustc-cfg=release");
        // The splitter follows the linker's relocations.
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
}
