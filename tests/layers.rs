//! Holds the source tree to the one-way flow in docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module, and the others that it may use besides `text` and `output`. The rest join these up, and may use any of them.
const MAY_USE: &[(&str, &[&str])] = &[
    ("text", &[]),
    ("output", &[]),
    ("fonts", &[]),
    ("geometry", &[]),
    ("table", &["geometry"]),
    ("games", &["geometry", "table"]),
    ("kit", &["geometry", "table", "fonts"]),
    ("lenses", &["geometry", "source"]),
    ("source", &["geometry", "table", "kit"]),
    ("vision", &["geometry", "table", "kit", "source"]),
    ("referee", &["geometry", "table", "games"]),
    ("overlay", &["geometry", "table", "games", "referee", "kit", "fonts"]),
    ("export", &["geometry", "table", "games", "source", "overlay"]),
    ("report", &["geometry", "table", "games"]),
    ("game_files", &["geometry", "games"]),
    ("game_kit", &["geometry", "table", "games", "kit"]),
    ("settings", &["geometry", "table", "games", "kit", "source", "lenses", "vision"]),
    ("filming", &["geometry", "table", "games", "kit", "source", "referee", "recording"]),
    ("speech", &[]),
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => [path.with_extension("rs")].into_iter().filter(|file| file.is_file()).collect(),
    }
}

/// The lines of a module that are compiled into the product, each with its file.
fn code_of(module: &str) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for file in rust_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
        if file.to_string_lossy().ends_with("tests.rs") || file.parent().unwrap().ends_with("tests") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.extend(code.map(|line| (file.display().to_string(), line.to_owned())));
    }
    lines
}

fn assert_never_mentions(module: &str, words: &[&str]) {
    for (file, line) in code_of(module) {
        for word in words {
            assert!(!line.to_lowercase().contains(&word.to_lowercase()), "{file} mentions {word}: {line}");
        }
    }
}

#[test]
fn imports_flow_one_way() {
    assert!(!code_of("geometry").is_empty());
    for (module, allowed) in MAY_USE {
        for (file, line) in code_of(module) {
            for path in line.split("crate::").skip(1) {
                let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(
                    [*module, "text", "output", "observation"].contains(&used) || allowed.contains(&used),
                    "{file} may not use `{used}`: {line}"
                );
            }
        }
    }
}

#[test]
fn nothing_depends_on_the_window_but_the_command_line() {
    for module in ["playback", "demo"] {
        assert_never_mentions(module, &["crate::app", "crate::cli"]);
    }
    assert_never_mentions("app", &["crate::cli"]);
}

#[test]
fn games_know_nothing_of_pixels_clocks_files_or_widgets() {
    let outside = [
        "opencv",
        "Pixel",
        "Camera::",
        "std::time",
        "Instant::",
        "std::fs",
        "std::io",
        "crate::output",
        "egui",
        "tokio",
    ];
    assert_never_mentions("games", &outside);
}

#[test]
fn shared_parts_never_name_a_game() {
    for module in ["referee", "recording", "overlay", "app"] {
        assert_never_mentions(module, &["galactic", "heroscape", "miniatures::", "dash::", "top trumps"]);
    }
}
