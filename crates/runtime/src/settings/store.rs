//! The file in which the settings live. Reading never changes it, and saving changes as little as it can.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use tablesight_camera::read_whole;
use tablesight_core::text::{
    Problem, bare, decode, from_toml, from_toml_with_unknown_keys, line_of, mend_toml, rewrite_toml,
};
use tablesight_output::{name_for_original, private, write_private};

use super::Settings;

const VERSION: i64 = 1;
const FILE_NAME: &str = "table.toml";
const LARGEST_FILE_MB: u64 = 4;
/// No measurement is wrong for want of one of these.
const CONVENIENCES: [&str; 12] = [
    "no_sound",
    "no_motion",
    "camera_dice",
    "units",
    "table_size",
    "guide_done",
    "speech",
    "footage",
    "players",
    "boards",
    "board_places",
    "version",
];

/// The folder in which the settings live.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("it was saved by a newer tablesight (format {0}). Upgrade tablesight to use it")]
struct Newer(i64);

/// What a file holds.
#[derive(Default)]
struct Contents {
    /// With the defaults in place of the `faulty` entries.
    settings: Settings,
    /// By their keys, as [`bare`] spells them.
    faulty: Vec<(String, Problem)>,
    unknown: Vec<Problem>,
}

impl Store {
    /// In the platform's config folder.
    pub fn standard() -> Result<Self> {
        let folders = tablesight_output::own_folders();
        Ok(Self::in_folder(folders.context("there is no home folder to keep settings in. Set HOME")?.config_dir()))
    }

    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    /// Whatever can be used of the saved settings, and sentences about the rest.
    pub fn load(&self) -> (Settings, Option<String>) {
        match self.read() {
            Ok(contents) => self.with_notice(contents),
            Err(error) => {
                let notice = format!("The settings in {} cannot be used: {error:#}.", self.path().display());
                (Settings::default(), Some(notice))
            }
        }
    }

    /// The same, but it fails where carrying on could give a wrong measurement.
    pub fn load_for_measuring(&self) -> Result<(Settings, Option<String>)> {
        let load = || {
            let contents = self.read()?;
            let matters = |key: &str| !CONVENIENCES.iter().any(|convenience| bare(convenience) == key);
            if let Some((_, problem)) = contents.faulty.iter().find(|(key, _)| matters(key)) {
                bail!("{problem}");
            }
            Ok(self.with_notice(contents))
        };
        load().with_context(|| format!("the settings in {} need mending", self.path().display()))
    }

    /// Writes the entries that differ between `before` and `after`. Gives a sentence if the old file was kept as well.
    pub fn save(&self, before: &Settings, after: &Settings) -> Result<Option<String>> {
        if before == after {
            return Ok(None);
        }
        let kept = self.write(before, after);
        let kept = kept.with_context(|| format!("cannot save the settings in {}", self.path().display()))?;
        Ok(kept.map(|kept| format!("The settings have been tidied. The file as it was is {}.", kept.display())))
    }

    /// Closes the folder to the computer's other users, whoever made it and the files in it.
    pub fn make_private(&self) -> Result<()> {
        match private::tighten(&self.folder) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                let name = self.folder.display();
                let cause = error.kind();
                bail!("{name} cannot be closed to this computer's other users ({cause}). Check that it is yours")
            }
            _ => Ok(()),
        }
    }

    fn with_notice(&self, contents: Contents) -> (Settings, Option<String>) {
        let problems = contents.faulty.iter().map(|(_, problem)| problem).chain(&contents.unknown);
        let sentences: Vec<String> = problems.map(sentence_of).collect();
        let notice = format!("Left out of the settings in {}: {}", self.path().display(), sentences.join(" "));
        (contents.settings, (!sentences.is_empty()).then_some(notice))
    }

    fn read(&self) -> Result<Contents> {
        parse(&self.bytes()?)
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        match self.path().metadata() {
            Ok(about) if about.is_file() && about.len() == 0 => Ok(Vec::new()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            _ => read_whole(&self.path(), LARGEST_FILE_MB),
        }
    }

    fn write(&self, before: &Settings, after: &Settings) -> Result<Option<PathBuf>> {
        after.check()?;
        let file = self.bytes()?;
        let before = serde_json::to_value(before)?;
        let after = serde_json::to_value(after)?;
        let blank = format!("version = {VERSION}\n");
        let (text, keep_old) = match parse(&file) {
            Err(error) if error.is::<Newer>() => return Err(error),
            Err(_) => {
                let nothing = serde_json::to_value(Settings::default())?;
                (rewrite_toml(blank.as_bytes(), &nothing, &after, |_| None)?.text, true)
            }
            Ok(contents) => {
                let stored = serde_json::to_value(&contents.settings)?;
                let mut wanted = stored.clone();
                let mut replaces_a_fault = false;
                for (key, value) in changed_entries(&before, &after) {
                    replaces_a_fault |= contents.faulty.iter().any(|(faulty, _)| *faulty == bare(key));
                    wanted[key] = value.clone();
                }
                let old = if file.is_empty() { blank.as_bytes() } else { &file };
                let rewritten = rewrite_toml(old, &stored, &wanted, |_| None)?;
                (rewritten.text, rewritten.forgiven || replaces_a_fault)
            }
        };
        ensure!(
            text.len() as u64 <= LARGEST_FILE_MB << 20,
            "they would pass the limit of {LARGEST_FILE_MB} MB. Remove some scenery"
        );
        let kept = keep_old.then(|| self.keep_beside(&file)).transpose()?;
        write_private(&self.path(), text.as_bytes())?;
        Ok(kept)
    }

    fn keep_beside(&self, file: &[u8]) -> Result<PathBuf> {
        let kept = name_for_original(&self.path());
        write_private(&kept, file)?;
        Ok(kept)
    }
}

fn changed_entries<'a>(before: &'a Value, after: &'a Value) -> impl Iterator<Item = (&'a String, &'a Value)> {
    after.as_object().into_iter().flatten().filter(|(key, value)| before[key] != **value)
}

fn sentence_of(problem: &Problem) -> String {
    let words = problem.to_string();
    if words.ends_with('?') { words } else { words + "." }
}

fn parse(file: &[u8]) -> Result<Contents> {
    /// A later version may have given any other setting another form.
    #[derive(Deserialize)]
    struct Head {
        version: Option<i64>,
    }
    let text = mend_toml(&decode(file)?);
    if let Some(newer) = from_toml::<Head>(&text)?.version.filter(|&version| version > VERSION) {
        return Err(Newer(newer).into());
    }
    let first_fault = match checked(&text) {
        Ok((settings, unknown)) => return Ok(Contents { settings, faulty: Vec::new(), unknown }),
        Err(problem) => problem,
    };
    // One wrong value must not cost the others, so each entry is tried alone.
    let mut sound = toml::Table::new();
    let mut faulty = Vec::new();
    for (key, value) in from_toml::<BTreeMap<Spanned<String>, toml::Value>>(&text)? {
        let alone = toml::Table::from_iter([(key.get_ref().clone(), value)]);
        match checked(&alone.to_string()) {
            Ok(_) => sound.extend(alone),
            Err(problem) => {
                let exact_line = first_fault.line.filter(|_| first_fault.message == problem.message);
                let line = exact_line.or_else(|| Some(line_of(&text, key.span().start)));
                faulty.push((bare(key.get_ref()), Problem { line, ..problem }));
            }
        }
    }
    let (settings, unknown) = checked(&sound.to_string()).map_err(|_| anyhow!("{first_fault}"))?;
    ensure!(!faulty.is_empty(), "{first_fault}");
    let unknown = unknown.into_iter().map(|problem| Problem { line: None, ..problem }).collect();
    Ok(Contents { settings, faulty, unknown })
}

fn checked(text: &str) -> Result<(Settings, Vec<Problem>), Problem> {
    let (settings, unknown) = from_toml_with_unknown_keys::<Settings>(text)?;
    settings.check().map_err(|error| Problem::new(error.to_string()))?;
    Ok((settings, unknown))
}
