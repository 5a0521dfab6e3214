//! Places that look like a tag but could not be read. They are tried again, less and less often.

use opencv::core::Rect;

const FIRST_PAUSE_S: f64 = 0.3;
const LONGEST_PAUSE_S: f64 = 30.0;
/// A patterned cloth looks like tags all over, so only this many are remembered, and one is tried in each look.
const MOST_PLACES: usize = 24;

struct Retry {
    rect: Rect,
    tries: u32,
    due_s: f64,
}

#[derive(Default)]
pub struct Retries(Vec<Retry>);

impl Retries {
    /// `unread` have now been searched `tries` times.
    pub fn add(&mut self, unread: &[Rect], tries: u32, time_s: f64) {
        for &rect in unread {
            self.0.retain(|retry| (retry.rect & rect).empty());
            let pause_s = (FIRST_PAUSE_S * 4_f64.powi(tries.min(8) as i32 - 1)).min(LONGEST_PAUSE_S);
            self.0.push(Retry { rect, tries, due_s: time_s + pause_s });
        }
        self.0.sort_by(|a, b| a.due_s.total_cmp(&b.due_s));
        self.0.truncate(MOST_PLACES);
    }

    /// A place, and how often it has been searched.
    pub fn take_due(&mut self, time_s: f64) -> Option<(Rect, u32)> {
        let is_due = self.0.first().is_some_and(|retry| retry.due_s <= time_s);
        is_due.then(|| self.0.remove(0)).map(|retry| (retry.rect, retry.tries))
    }
}
