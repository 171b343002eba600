//! A keyed list.

use leptos::prelude::*;

/// Draws each item once, and keeps its view for as long as an equal item is in the list.
/// All lists go through the one `For` below, because each use of it adds kilobytes to the page.
pub fn list<T: Clone + PartialEq + Send + Sync + 'static>(
    items: impl Fn() -> Vec<T> + Send + Sync + 'static,
    draw: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let (keyed, next_key) = (StoredValue::new(Vec::<(usize, T)>::new()), StoredValue::new(0));
    let keys = move || {
        let mut old = std::mem::take(&mut *keyed.write_value());
        let mut key_of = |item: &T| match old.iter().position(|(_, known)| known == item) {
            Some(at) => old.remove(at).0,
            None => {
                next_key.update_value(|key| *key += 1);
                next_key.get_value()
            }
        };
        keyed.set_value(items().into_iter().map(|item| (key_of(&item), item)).collect());
        keyed.read_value().iter().map(|(key, _)| *key).collect()
    };
    let row = move |key| {
        let item =
            keyed.read_value().iter().find(|(own, _)| *own == key).map(|(_, item)| item.clone());
        item.map_or_else(|| ().into_any(), &draw)
    };
    rows(Signal::derive(keys), Callback::new(row))
}

fn rows(keys: Signal<Vec<usize>>, row: Callback<usize, AnyView>) -> AnyView {
    view! { <For each=move || keys.get() key=|key| *key children=move |key| row.run(key) /> }
        .into_any()
}
