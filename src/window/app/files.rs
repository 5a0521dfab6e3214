//! The files that the window opens, saves and hands to other programs.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use tablesight_camera::Source;
use tablesight_core::tags::scale::KitScale;
use tablesight_core::text::sentence;
use tablesight_games::{Purpose, Setup, any};
use tablesight_kit::Kit;
use tablesight_output::write_whole;
use tablesight_runtime::doctor::BugReport;
use tablesight_runtime::game_files;
use tablesight_runtime::log::{LogFile, report_timings};
use tablesight_runtime::recording::Recording;

use super::{App, Screen};
use crate::window::command::{Command, GameCommand};
use crate::window::message::Message;
use crate::window::model::SavedKit;

impl App {
    pub(super) fn open_file(&mut self, path: PathBuf) -> Result<()> {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let news = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("toml") if let Some(setup) = roster_in(&path).filter(|_| !self.model.shows_file()) => {
                return self.just_measure(Some(setup));
            }
            Some("toml") if let Screen::NewGame(screen) = &mut self.screen => {
                self.model.message = None;
                return screen.choose_file(&path, &[]);
            }
            Some("toml") => {
                let (game, notes) = game_files::read_with_notes(&path, &[], Purpose::Advise)?;
                self.model.game = game;
                self.follow_settings()?;
                let notes: String = notes.iter().map(|note| format!(" {}", sentence(note))).collect();
                format!("The figures now have their names and rules from {name}.{notes}")
            }
            Some("yml" | "yaml" | "xml" | "json") => {
                self.try_apply(Command::SetLens(Some(path)))?;
                format!("This camera now uses the lens in {name}.")
            }
            _ if game_files::is_sheet(&path) => return self.open_sheet(&path),
            _ if path.is_file() && Recording::is_at(&path) => return self.apply_to_game(GameCommand::Watch(path)),
            _ => return self.look(Source::Path(path)),
        };
        self.model.message = Some(Message::News(news));
        Ok(())
    }

    pub(super) fn browse(&self) {
        /// With no desktop portal the dialog comes back at once, as if cancelled.
        const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
        let asked = Instant::now();
        let dialog = self.file_chooser.clone().pick_file();
        self.sender.spawn(async move {
            let file = dialog.await;
            ensure!(
                file.is_some() || asked.elapsed() > QUICKEST_CANCEL,
                "this desktop has no file chooser. Type the file's path, or install xdg-desktop-portal or zenity"
            );
            Ok(file.map(|file| Command::OpenFile(file.path().into())))
        });
    }

    pub(super) fn save_kit(&mut self, kit: Kit, then_open: bool) {
        self.model.kit = None;
        let folder = self.documents.clone();
        let sender = self.sender.clone();
        let scale = KitScale::of_factor(kit.scale);
        self.sender.spawn(async move {
            let pdf = tokio::task::spawn_blocking(move || kit.pdf()).await??;
            let path = unused_name(&folder, "tablesight-kit", "pdf");
            write_whole(&path, &pdf.bytes)?;
            if !pdf.notices.is_empty() {
                sender.post(Command::Say(Some(Message::Problem(pdf.notices.join(" ")))));
            }
            sender.post(Command::KitSaved(SavedKit { path: path.clone(), pages: pdf.pages, scale }));
            Ok(then_open.then_some(Command::ShowFile(path)))
        });
    }

    pub(super) fn save_bug_report(&mut self, with_picture: bool) -> Result<()> {
        let source = self.model.feed.clone().context("no camera has been tried. Choose one in the set-up guide")?;
        let picture = self.ask(move |runner| {
            report_timings();
            runner.latest_frame().filter(|_| with_picture).cloned()
        })?;
        let mut report = BugReport {
            source,
            observation: self.model.observation.clone(),
            cameras: Vec::new(),
            settings: self.model.settings.clone(),
            log: self.log.as_ref().map(LogFile::read).unwrap_or_default(),
            picture,
        };
        let path = unused_name(&self.documents, "tablesight-report", "zip");
        self.sender.spawn(async move {
            report.cameras = tablesight_camera::list_cameras().await.unwrap_or_default();
            let news = format!("The report is saved as {}.", path.display());
            tokio::task::spawn_blocking(move || report.save(&path)).await??;
            Ok(Some(Command::Say(Some(Message::News(news)))))
        });
        Ok(())
    }
}

/// `None` unless it is a game file with a roster and no rules.
fn roster_in(path: &Path) -> Option<Setup> {
    game_files::read(path, &[], Purpose::Advise).ok().filter(|setup| setup.rules == any::NAME)
}

pub(super) fn unused_name(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let names =
        (1..).map(|copy| if copy == 1 { format!("{stem}.{ending}") } else { format!("{stem}-{copy}.{ending}") });
    names.map(|name: String| folder.join(name)).find(|path| !path.exists()).unwrap_or_default()
}

pub(super) async fn show_file(path: PathBuf) -> Result<Option<Command>> {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut command = tokio::process::Command::new(opener);
    let status = command.arg(&path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().await;
    // Explorer reports failure even when it has worked.
    let shown = status.is_ok_and(|status| status.success() || cfg!(windows));
    ensure!(
        shown,
        "no program would open {}. Open it yourself, or copy it to a computer with a printer",
        path.display()
    );
    Ok(None)
}
