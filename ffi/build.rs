//! Lists the exports in `src/dotnet`, so that none has to be registered by hand.

use std::fmt::Write;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/dotnet");
    let mut files = fs::read_dir("src/dotnet")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    let mut list = String::from("inventory");
    for file in files {
        let module = file.file_stem().unwrap_or_default().display();
        for rest in fs::read_to_string(&file)?.split(" fn ferrecs_").skip(1) {
            write!(list, ".register(function!({module}::ferrecs_{}))", rest.split('(').next().unwrap_or(rest))?;
        }
    }
    Ok(fs::write(
        env::var("OUT_DIR")? + "/exports.rs",
        format!("fn register(inventory: &mut RustInventory) {{ _ = {list}; }}"),
    )?)
}
