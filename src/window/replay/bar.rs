//! The timeline, and the buttons and keys that move along it.

use egui::{Align2, Color32, FontId, Key, Modifiers, Rect, Role, Sense, Stroke, TextEdit, Ui, WidgetInfo, pos2, vec2};

use tablesight_games::{Icon, TimelineMarker, Tone};
use tablesight_overlay::style;
use tablesight_runtime::playback;
use tablesight_runtime::recording::Timeline;

use crate::window::game::choices::pressed;
use crate::window::theme::{ACCENT, BUTTON, CARD, FAINT, LIGHT};
use crate::window::widgets;

const SPEEDS: [(f64, &str); 5] = [(0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (8.0, "8×")];
/// Pointing this near a marker means that marker, and markers closer than this share one picture.
const MARKER_WIDTH: f32 = 14.0;
const LONGEST_LULL_S: f64 = 2.5;

pub struct PlaybackClock {
    pub time_s: f64,
    pub playing: bool,
    speed: f64,
    /// The window's time at the last tick, while playing.
    ticked_s: Option<f64>,
    typed: String,
    /// A time that was typed, until the video has been examined so far.
    sought_s: Option<f64>,
}

impl Default for PlaybackClock {
    fn default() -> Self {
        Self { time_s: 0.0, playing: true, speed: 1.0, ticked_s: None, typed: String::new(), sought_s: None }
    }
}

impl PlaybackClock {
    /// A timeline that is `growing` is waited for at its end.
    pub fn tick(&mut self, now_s: f64, timeline: &Timeline, growing: bool) {
        let before_s = std::mem::replace(&mut self.ticked_s, self.playing.then_some(now_s));
        if let Some(sought_s) = self.sought_s.take().filter(|_| !self.playing) {
            self.time_s = sought_s.min(timeline.duration_s());
            self.sought_s = Some(sought_s).filter(|_| growing && self.time_s < sought_s);
        }
        if self.playing {
            let passed_s = before_s.map_or(0.0, |before_s| (now_s - before_s).min(0.5));
            self.time_s = (self.time_s + passed_s * self.speed).min(timeline.duration_s());
            self.playing = growing || self.time_s < timeline.duration_s();
        }
    }

    /// With no footage nothing happens between events, so the time that people spent thinking is cut short.
    pub fn skip_lull(&mut self, timeline: &Timeline) {
        if self.playing {
            self.time_s = self.time_s.max(timeline.next(self.time_s, false) - LONGEST_LULL_S);
        }
    }

    /// `growing_to_s` is the length of a video still being examined.
    pub fn buttons(&mut self, ui: &mut Ui, timeline: &Timeline, growing_to_s: Option<f64>) {
        self.step(ui, timeline, ("⏮", "Previous turn"), Key::PageUp, |time_s| timeline.previous(time_s, true));
        self.step(ui, timeline, ("⏪", "Previous event"), Key::ArrowLeft, |time_s| timeline.previous(time_s, false));
        let (glyph, label) = if self.playing { ("⏸", "Pause") } else { ("▶", "Play") };
        let button = egui::Button::new(egui::RichText::new(glyph).color(style::ink_on(ACCENT))).fill(ACCENT);
        if widgets::known_as(ui.add(button.min_size(vec2(70.0, 0.0))), label).clicked() || pressed(ui, Key::Space) {
            self.playing = !self.playing;
            if self.playing && self.time_s >= timeline.duration_s() {
                self.time_s = 0.0;
            }
        }
        self.step(ui, timeline, ("⏩", "Next event"), Key::ArrowRight, |time_s| timeline.next(time_s, false));
        self.step(ui, timeline, ("⏭", "Next turn"), Key::PageDown, |time_s| timeline.next(time_s, true));
        if pressed(ui, Key::End) {
            self.time_s = timeline.duration_s();
        }
        ui.separator();
        for (speed, label) in SPEEDS {
            if widgets::toggle(ui, self.speed == speed, label).clicked() {
                self.speed = speed;
            }
        }
        ui.separator();
        let whole_s = timeline.duration_s().max(growing_to_s.unwrap_or_default());
        ui.label(format!("{} / {}", playback::clock(self.time_s), playback::clock(whole_s)));
        self.go_to(ui);
    }

    fn go_to(&mut self, ui: &mut Ui) {
        let read = playback::read_clock(&self.typed);
        let colour = if read.is_ok() { LIGHT } else { style::of_tone(Tone::Doubt) };
        let edit = TextEdit::singleline(&mut self.typed).hint_text("Go to").text_color(colour).char_limit(12);
        let field = ui.add(edit.margin(7.0).desired_width(76.0)).on_hover_text("Type a time, such as 1:23");
        field.widget_info(|| WidgetInfo {
            label: Some("Go to".into()),
            ..WidgetInfo::text_edit(true, "", &self.typed, "")
        });
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            self.sought_s = playback::read_clock(&self.typed).ok();
            self.playing &= self.sought_s.is_none();
            ui.request_repaint();
        }
    }

    fn step(
        &mut self,
        ui: &mut Ui,
        timeline: &Timeline,
        (glyph, label): (&str, &str),
        key: Key,
        to: impl Fn(f64) -> f64,
    ) {
        // A plain video has no turns.
        if matches!(key, Key::PageUp | Key::PageDown) && timeline.recording().is_none() {
            return;
        }
        // The key is used up, or it would pan the table too.
        let keyed = !ui.egui_wants_keyboard_input() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if widgets::known_as(ui.button(glyph), label).on_hover_text(label).clicked() || keyed {
            self.time_s = to(self.time_s);
            self.playing = false;
        }
    }

    /// The bar to scrub along, with its markers. `growing_to_s` is the length of a video still being examined.
    pub fn track(&mut self, ui: &mut Ui, timeline: &Timeline, growing_to_s: Option<f64>) {
        let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), 42.0), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
        let rail = Rect::from_x_y_ranges(place.shrink(10.0).x_range(), place.bottom() - 14.0..=place.bottom() - 6.0);
        let whole_s = timeline.duration_s().max(growing_to_s.unwrap_or_default()).max(f64::EPSILON);
        let x_of = |time_s: f64| rail.left() + rail.width() * (time_s / whole_s) as f32;
        let marker_near = |x: f32| {
            let away = |time_s: f64| (x_of(time_s) - x).abs();
            let markers = timeline.markers().map(|(_, event)| event);
            markers
                .filter(|near| away(near.time_s) < MARKER_WIDTH / 2.0)
                .min_by(|a, b| away(a.time_s).total_cmp(&away(b.time_s)))
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            let marker = marker_near(pointer.x).filter(|_| pointer.y < rail.top() && !response.dragged());
            let under_s = f64::from((pointer.x - rail.left()) / rail.width()) * whole_s;
            self.time_s = marker.map_or(under_s, |marker| marker.time_s).clamp(0.0, timeline.duration_s());
        }
        let painter = ui.painter();
        for (until_s, fill) in [(whole_s, CARD), (timeline.duration_s(), BUTTON), (self.time_s, ACCENT)] {
            painter.rect_filled(rail.with_max_x(x_of(until_s)), 4, fill);
        }
        let mut free_from = f32::MIN;
        for (marker, event) in timeline.markers() {
            let x = x_of(event.time_s);
            let (glyph, colour) = look_of(marker);
            painter.vline(x, rail.top() - 5.0..=rail.top(), Stroke::new(2.0, colour));
            if !glyph.is_empty() && (x >= free_from || marker == TimelineMarker::Winner) {
                painter.text(
                    pos2(x, rail.top() - 5.0),
                    Align2::CENTER_BOTTOM,
                    glyph,
                    FontId::proportional(16.0),
                    colour,
                );
                free_from = x + MARKER_WIDTH;
            }
        }
        painter.circle_filled(pos2(x_of(self.time_s), rail.center().y), 9.0, LIGHT);
        if let Some(marker) = response.hover_pos().and_then(|pointer| marker_near(pointer.x)) {
            response.on_hover_text_at_pointer(format!("{}  {}", playback::clock(marker.time_s), marker.note.text));
        }
    }
}

fn look_of(marker: TimelineMarker) -> (&'static str, Color32) {
    match marker {
        TimelineMarker::Turn => ("", FAINT),
        TimelineMarker::Flip => ("?", style::of_tone(Tone::Hint)),
        TimelineMarker::Fight => (style::glyph(Icon::Ranged), style::of_tone(Tone::Danger)),
        TimelineMarker::Capture => (style::glyph(Icon::Star), style::of_tone(Tone::Good)),
        TimelineMarker::Winner => ("🏆", ACCENT),
    }
}
