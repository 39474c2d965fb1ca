//! Builds the console with npm, in a copy, so that nothing is written to the checkout. Without a working npm, the page
//! says how to get the console, unless `KUBEWRIGHT_CONSOLE` is `required`.

use std::{
    env,
    error::Error,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SOURCES: [&str; 6] =
    ["app", "index.html", "package.json", "package-lock.json", "tsconfig.json", "vite.config.ts"];

fn main() -> Result<()> {
    for source in SOURCES.iter().chain(&["missing.html"]) {
        println!("cargo::rerun-if-changed={source}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (page, assets) = match build(&out.join("copy")) {
        Ok(built) => (built.join("index.html"), list(&built.join("assets"))?),
        Err(error) if env::var("KUBEWRIGHT_CONSOLE").is_ok_and(|it| it == "required") => {
            eprintln!("{error}");
            return Err("the console could not be built".into());
        }
        Err(error) => {
            // Try again once npm may have come.
            println!("cargo::rerun-if-env-changed=KUBEWRIGHT_CONSOLE\ncargo::rerun-if-env-changed=PATH");
            for line in format!("this build has no web console: {error}").lines() {
                println!("cargo::warning={line}");
            }
            ("missing.html".into(), "[]".into())
        }
    };
    fs::copy(page, out.join("index.html"))?;
    Ok(fs::write(out.join("assets.rs"), assets)?)
}

fn build(copy: &Path) -> Result<PathBuf> {
    if copy.join("app").exists() {
        fs::remove_dir_all(copy.join("app"))?;
    }
    fs::create_dir_all(copy)?;
    SOURCES.iter().try_for_each(|source| copy_tree(Path::new(source), &copy.join(source)))?;
    let (lock, installed) = (fs::read("package-lock.json")?, copy.join("node_modules/installed-lock.json"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(copy, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(copy, &["run", "build"])?;
    Ok(copy.join("dist"))
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<()> {
    let output = Command::new("npm").args(arguments).env("NODE_ENV", "production").current_dir(folder).output();
    let output = output.map_err(|error| format!("npm cannot be run: {error}"))?;
    let complaint = || format!("`npm {}` failed:\n{}", arguments.join(" "), String::from_utf8_lossy(&output.stderr));
    if output.status.success() { Ok(()) } else { Err(complaint().into()) }
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| entry.and_then(|it| copy_tree(&it.path(), &to.join(it.file_name()))))
}

/// As the text of an array. The build has put a `.gz` beside each file.
fn list(folder: &Path) -> Result<String> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let entry = |packed: &PathBuf| {
        let (name, plain) = (packed.file_stem().unwrap_or_default(), packed.with_extension(""));
        format!("({name:?}, include_bytes!({plain:?}), include_bytes!({packed:?})),")
    };
    let packed = paths.iter().filter(|path| path.extension().is_some_and(|it| it == "gz"));
    Ok(format!("[{}]", packed.map(entry).collect::<String>()))
}
