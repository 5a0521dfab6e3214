//! Choosing a webcam or a phone, with its locks and lens.

use egui::{Button, Checkbox, CollapsingHeader, Ui};

use tablesight_camera::{Address, Locks, Source, lenses};

use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::phones;
use crate::window::widgets::{self, TextField};

#[derive(Default)]
pub struct CameraStep {
    address: TextField,
    lens_file: TextField,
}

impl CameraStep {
    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        ui.heading("Choose the camera");
        if widgets::big_button(ui, "📱", "A phone: scan a code").clicked() {
            commands.push(phones::choose_as_camera(model));
        }
        webcams(ui, model, commands);
        let label = "Or the address that a camera app shows";
        commands.extend(self.address.show_for_address(ui, label, "192.168.1.20:8080/video", "Use", stream));
        let Some(feed) = model.feed.as_ref().filter(|feed| feed.camera.is_some()) else { return };
        if let Source::Phone | Source::Stream(_) = feed.source {
            widgets::tick(ui, feed.trouble.is_none(), &feed.source.to_string());
        } else {
            locks(ui, model, commands);
        }
        CollapsingHeader::new("Lens (optional)").show_unindented(ui, |ui| self.lens(ui, model, commands));
    }

    fn lens(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let saved = model.camera_settings().lens;
        let size = model.feed.as_ref().and_then(|feed| feed.size);
        if ui.radio(saved.is_none(), "Work it out from the cards").clicked() {
            commands.push(Command::SetLens(None));
        }
        let mut from_file = saved.is_some();
        for (name, _) in lenses::BUILT_IN {
            let chosen =
                saved.is_some() && saved == size.and_then(|size| lenses::load(name.as_ref()).ok()?.fit(size).ok());
            from_file &= !chosen;
            if ui.radio(chosen, name.replace("webcam-", "A webcam sold as ") + "°").clicked() {
                commands.push(Command::SetLens(Some(name.into())));
            }
        }
        if ui.radio(from_file, "From a calibration file").clicked() {
            commands.push(Command::Browse);
        }
        let path = |text: &str| Ok(Command::SetLens(Some(widgets::typed_path(text))));
        commands.extend(self.lens_file.show_with(ui, "Or type the file's path", "lens.yml", "Load", path));
    }
}

fn webcams(ui: &mut Ui, model: &Model, commands: &mut Commands) {
    let Some(cameras) = &model.cameras else { return widgets::hint(ui, "Looking for webcams…") };
    if cameras.is_empty() {
        ui.label("No webcam is plugged in.");
    }
    let open = model.feed.as_ref().map(|feed| &feed.source);
    for camera in cameras {
        let source = camera.source(cameras);
        let is_only = cameras.iter().filter(|other| other.name == camera.name).count() == 1;
        let running = open == Some(&source) || is_only && model.camera_name() == Some(&camera.name);
        let button = Button::new(&camera.name).selected(running).wrap();
        if ui.add_sized([ui.available_width(), 44.0], button).clicked() && !running {
            commands.push(Command::ChooseCamera(source));
        }
        // To anyone who asks, the camera that this program is using is in use.
        for problem in camera.problem.iter().filter(|_| !running) {
            widgets::hint(ui, problem);
        }
    }
    if ui.button("Look again").clicked() {
        commands.push(Command::ListCameras);
    }
}

fn locks(ui: &mut Ui, model: &Model, commands: &mut Commands) {
    let listed = model.cameras.iter().flatten().find(|camera| Some(camera.name.as_str()) == model.camera_name());
    let known = listed.filter(|camera| camera.problem.is_none());
    let offered = known.map_or(Locks { focus: true, exposure: true }, |camera| camera.lockable);
    let mut locks = model.camera_settings().locks;
    widgets::card(ui, |ui| {
        let focus = ui.add_enabled(offered.focus, Checkbox::new(&mut locks.focus, "Lock the focus"));
        let exposure = ui.add_enabled(offered.exposure, Checkbox::new(&mut locks.exposure, "Lock the exposure"));
        if focus.changed() || exposure.changed() {
            commands.push(Command::SetLocks(locks));
        }
        widgets::hint(ui, "Lock them once the picture looks right, so that passing hands cannot upset it.");
    });
}

/// No file is expected here, so even a bare `phone.local` is an address.
fn stream(text: &str) -> Result<Command, String> {
    let could_be_a_host = text.contains(['.', ':']) && !text.contains(' ');
    let address = Address::new(text).or_else(|| Address::new(&format!("http://{text}")).filter(|_| could_be_a_host));
    let address = address.ok_or("that is not an address. It starts with http:// or rtsp://")?;
    Ok(Command::ChooseCamera(Source::Stream(address)))
}
