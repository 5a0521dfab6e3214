//! `completions` and `man`: the command line described for shells and for `man`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Where to put them, such as ~/.local/share/man/man1
    folder: PathBuf,
}

pub fn completions(args: CompletionsArgs, mut command: Command) -> Result<()> {
    // The generator panics if it cannot write, as when piped into `head`.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub fn man(args: ManArgs, command: Command) -> Result<()> {
    std::fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(command, &args.folder))
        .with_context(|| format!("cannot write the man pages in {}", args.folder.display()))
}
