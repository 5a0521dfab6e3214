//! Opens the native window, or says why there cannot be one.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use egui::{Context, Ui, ViewportBuilder};

use tablesight_runtime::runner::{Runner, TableConfig};

use super::app::App;
use super::awake::Awake;
use super::launch::Launch;

static OPENED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
pub enum NoWindow {
    #[error("there is no display to open a window on")]
    NoDisplay,
    #[error("the window cannot be opened: {0}")]
    Refused(String),
}

/// Shows the window until it is closed. If it never opens, the error is a [`NoWindow`].
pub fn run(launch: Launch) -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(NoWindow::NoDisplay.into());
    }
    let runner = Runner::new(TableConfig::default())?;
    let viewport = ViewportBuilder::default()
        .with_app_id("tablesight")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../packaging/tablesight.png"))?)
        .with_inner_size([1366.0, 768.0])
        .with_min_inner_size([800.0, 450.0])
        .with_maximized(true);
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|creation| {
        OPENED.store(true, Ordering::Relaxed);
        let mut app = App::new(&creation.egui_ctx, runner, launch);
        app.file_chooser = app.file_chooser.set_parent(creation);
        app.play_sound = Box::new(tablesight_runtime::sounds::play);
        Ok(Box::new(NativeApp { app, awake: None }))
    });
    match catching_missing_libraries(|| eframe::run_native("tablesight", options, create)) {
        Ok(()) => Ok(()),
        Err(cause) if OPENED.load(Ordering::Relaxed) => anyhow::bail!("the window had to close: {cause}"),
        Err(cause) => Err(NoWindow::Refused(cause).into()),
    }
}

/// The windowing crates panic when a system library is absent. Any later panic is our own, and is left alone.
fn catching_missing_libraries(show: impl FnOnce() -> eframe::Result) -> Result<(), String> {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if OPENED.load(Ordering::Relaxed) {
            report(panic);
        }
    }));
    let shown = panic::catch_unwind(AssertUnwindSafe(show));
    match shown {
        // The windowing crate's message starts with a place in its own source.
        Ok(shown) => shown.map_err(|error| error.to_string().rsplit(": ").next().unwrap_or_default().into()),
        Err(panic) if OPENED.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(panic) => Err(panic.downcast_ref::<String>().cloned().unwrap_or("a system library is missing".into())),
    }
}

struct NativeApp {
    app: App,
    awake: Option<Awake>,
}

impl eframe::App for NativeApp {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.app.catch_up();
        self.awake = self.app.is_being_watched().then(|| self.awake.take().unwrap_or_else(Awake::keep));
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.app.show(ui);
    }
}
