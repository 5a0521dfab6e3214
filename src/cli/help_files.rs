//! `completions` and `man`: the command line described for shells and for `man`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use tablesight_output::{FileKind, write_whole};

use super::writing::Force;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Where to put them, such as ~/.local/share/man/man1
    folder: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn completions(args: CompletionsArgs, mut command: Command) -> Result<()> {
    // The generator panics if it cannot write, as when piped into `head`.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub fn man(args: ManArgs, command: Command) -> Result<()> {
    let folder = &args.folder;
    std::fs::create_dir_all(folder).with_context(|| format!("cannot write the man pages in {}", folder.display()))?;
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let pages = pages_of(&command);
    let mut outputs = args.force.outputs([]);
    for page in &pages {
        outputs.claim(&folder.join(page.get_filename()), &FileKind::MAN_PAGE)?;
    }
    for page in &pages {
        let mut roff = Vec::new();
        page.render(&mut roff)?;
        write_whole(&folder.join(page.get_filename()), &roff)?;
    }
    Ok(())
}

/// A page for the command, and for each public one under it.
fn pages_of(command: &Command) -> Vec<Man> {
    let inner = command.get_subcommands().filter(|inner| !inner.is_hide_set()).flat_map(pages_of);
    inner.chain([Man::new(command.clone())]).collect()
}
