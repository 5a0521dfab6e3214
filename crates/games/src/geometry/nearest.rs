//! Who is nearest, for every enemy and every computer's model.

/// Those this close to being the nearest are tied.
pub const TIE_MM: f64 = 5.0;

pub fn nearest_first<T>(distances: impl IntoIterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    let mut distances: Vec<_> = distances.into_iter().collect();
    distances.sort_by(|a, b| a.1.total_cmp(&b.1));
    distances
}

/// The first of a list that is in order of distance, and any that are tied with it.
pub fn tied_for_first<T: Copy>(distances: &[(T, f64)]) -> Vec<T> {
    let least = distances.first().map_or(0.0, |(_, mm)| *mm);
    distances.iter().take_while(|(_, mm)| *mm <= least + TIE_MM).map(|(one, _)| *one).collect()
}
