use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use tablesight_camera::{CameraChoice, Frames, LiveFeed, PhoneCamera, Source};
use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_frame::{Frame, Picture};
use tablesight_games::registry;
use tablesight_referee::Referee;
use tablesight_runtime::recording::Library;
use tablesight_runtime::runner::{Runner, TableConfig};
use tablesight_runtime::settings::{Settings, Store};
use tablesight_sim::{Prop, Scene};

use super::renderer::SoftwareRenderer;
use crate::window::app::App;
use crate::window::command::{Command, Place};
use crate::window::launch::{Launch, Opening, PhoneSetup};
use crate::window::model::Model;
use crate::window::theme;

pub const CAMERA: &str = "Test camera";
const LOOPBACK: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
/// Only a broken window, or a very busy machine, takes this long.
const PATIENCE: Duration = Duration::from_secs(90);
/// Enough for vision to find a table.
const FRAMES_TO_SETTLE: usize = 30;

/// Hero 1 can shoot Enemy 51, Enemy 52 must walk to shoot Hero 4, and the tokens are 300 mm apart.
pub fn skirmish() -> Scene {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(800.0, 0.0), at(800.0, 450.0), at(0.0, 450.0)], (1280, 720));
    let figures = [(1, at(120.0, 150.0)), (51, at(320.0, 150.0)), (4, at(700.0, 330.0)), (52, at(350.0, 380.0))];
    scene.props.extend(figures.map(|(figure, spot)| Prop::figure(figure, spot)));
    let tokens = [(100, Face::C, at(400.0, 50.0)), (101, Face::Down, at(640.0, 230.0))];
    scene.props.extend(tokens.map(|(id, face, spot)| Prop::piece(PieceId(id), PieceKind::Token(face), spot)));
    scene
}

/// The window, with settings in a temporary folder.
pub struct Rig {
    pub harness: Harness<'static, Option<App>>,
    pub camera: Option<(LiveFeed, Arc<Picture>)>,
    pub folder: Arc<TempDir>,
    time_s: f64,
    /// Vision goes on refining a still table, so its last digits depend on how long a test has waited. This stops that.
    pub is_clock_stopped: bool,
}

impl Rig {
    /// Opens on a file, so that no real camera is ever looked for.
    pub fn opening(file: &Path, folder: Arc<TempDir>) -> Self {
        Self::with(Opening::Table(Source::Path(file.into())), folder)
    }

    pub fn with(opening: Opening, folder: Arc<TempDir>) -> Self {
        let show = |ui: &mut egui::Ui, app: &mut Option<App>| {
            if let Some(app) = app {
                app.catch_up();
                app.show(ui);
            }
        };
        let builder =
            Harness::builder().with_size([1366.0, 710.0]).with_step_dt(0.05).with_context_setup(theme::install);
        let mut harness = builder.renderer(SoftwareRenderer::default()).build_ui_state(show, None);
        let store = Some(Store::in_folder(folder.path()));
        let library = Library::in_folder(folder.path().join("games"));
        let launch = Launch {
            opening,
            game: registry::no_game(),
            store,
            documents: folder.path().into(),
            library,
            log: None,
            seed: 1,
            phones: PhoneSetup {
                camera: PhoneCamera::new(Some(LOOPBACK), Some(folder.path().into())),
                remotes_address: Some(LOOPBACK),
                opens_remotes: false,
                tell_of_camera: |_| {},
                tell_of_remotes: |_| {},
            },
        };
        let mut app = App::new(&harness.ctx, Runner::new(TableConfig::default()).unwrap(), launch);
        app.show_file = |_, path| assert!(path.is_file());
        *harness.state_mut() = Some(app);
        Self { harness, camera: None, folder, time_s: 0.0, is_clock_stopped: false }
    }

    /// With a live camera over `scene`, once it has a picture.
    pub fn filming(scene: &Scene, folder: Arc<TempDir>) -> Self {
        let mut rig = Self::opening(&folder.path().join("none.jpg"), folder);
        let (camera, frames) = Frames::live(CAMERA);
        rig.camera = Some((camera, Arc::new(scene.picture().unwrap())));
        let app = rig.app();
        let source = Source::Camera(CameraChoice::Name(CAMERA.into()));
        app.ask(move |runner| runner.open_with(source, async { Ok(frames) })).unwrap();
        app.follow_settings().unwrap();
        rig.show_frames(FRAMES_TO_SETTLE);
        rig.wait("a picture", |rig| rig.model().backdrop().is_some());
        rig
    }

    /// At the table screen, once the table has been found.
    pub fn at_table(scene: &Scene) -> Self {
        let mut rig = Self::filming(scene, Arc::new(TempDir::new().unwrap()));
        rig.wait("the table", |rig| rig.model().observation.revision > 0);
        rig
    }

    /// As the "Set up" button does, but listing no real cameras.
    pub fn open_guide(&mut self) {
        self.app().go(Place::Guide);
        self.app().apply(Command::CamerasListed(Vec::new()));
        self.settle();
    }

    pub fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    /// The game in progress, as it stands on the runner's thread.
    pub fn referee(&mut self) -> Referee {
        self.app().ask(|runner| runner.session().referee().cloned()).unwrap().unwrap()
    }

    pub fn model(&self) -> &Model {
        &self.harness.state().as_ref().unwrap().model
    }

    pub fn saved(&self) -> Settings {
        Store::in_folder(self.folder.path()).load().0
    }

    /// Points the camera at a changed scene.
    pub fn film(&mut self, scene: &Scene) {
        self.camera.as_mut().unwrap().1 = Arc::new(scene.picture().unwrap());
    }

    pub fn send_frame(&mut self) {
        if let Some((camera, picture)) = self.camera.as_mut().filter(|_| !self.is_clock_stopped) {
            self.time_s += 0.1;
            camera.frame(Frame { time_s: self.time_s, still: false, picture: picture.clone() });
        }
        std::thread::sleep(Duration::from_millis(10));
    }

    /// Waits for vision to take each, so that a busy machine measures the same as an idle one.
    fn show_frames(&mut self, count: usize) {
        let began = Instant::now();
        for _ in 0..count {
            self.send_frame();
            while self.app().ask(|runner| runner.frame_s()).unwrap() < self.time_s {
                assert!(began.elapsed() < PATIENCE, "vision took no frame");
                std::thread::sleep(Duration::from_millis(2));
            }
        }
    }

    /// Runs the camera and the window until something is so.
    pub fn wait(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            assert!(began.elapsed() < PATIENCE, "waited in vain for {what}: {:?}", self.words());
            self.send_frame();
            self.harness.step();
        }
        self.settle();
    }

    pub fn wait_for_words(&mut self, words: &str) {
        self.wait(words, |rig| rig.says(words));
    }

    fn words(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by_label_contains("");
        nodes.filter_map(|node| node.accesskit_node().label().or(node.accesskit_node().value())).collect()
    }

    pub fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        assert!(self.says(words), "nothing says {words:?} in {:?}", self.words());
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    pub fn press(&mut self, label: &str) {
        self.harness.get_by_label(label).click_accesskit();
        self.settle();
    }

    /// Replaces the text of the field with this label, and presses Enter.
    pub fn enter(&mut self, label: &str, text: &str) {
        let is_field = |role| matches!(role, egui::Role::TextInput | egui::Role::MultilineTextInput);
        let field = self.harness.query_all_by_label(label).find(|node| is_field(node.accesskit_node().role()));
        field.unwrap_or_else(|| panic!("there is no field called {label}")).focus();
        self.settle();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.key_press(Key::Enter);
        self.settle();
    }

    pub fn place_of(&self, name: &str) -> Pos2 {
        self.harness.get_by_label(&format!("{name} on the table")).rect().center()
    }

    pub fn click(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moved = Event::PointerMoved;
        for event in [moved(from), button(from, true), moved(from.lerp(to, 0.5)), moved(to), button(to, false)] {
            self.harness.event(event);
        }
        self.settle();
    }
}
