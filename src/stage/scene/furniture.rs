//! The household's places as line drawings, on a grid of 32 by 24.

use leptos::prelude::*;

pub(super) fn drawing(place: &str) -> AnyView {
    // The body, and a door that swings on its left edge.
    let (body, door) = match place {
        "counter" => ("M2 9h28v3H2zM4 12v10h24V12M16 12v10M13 16v2M19 16v2", ""),
        "table" => ("M2 9h28v3H2zM6 12l-1 10M26 12l1 10", ""),
        "shelf" => ("M7 2v21M25 2v21M7 3h18M7 9h18M7 15h18M7 21h18", ""),
        "desk" => ("M2 8h28v3H2zM4 11v11M19 11v11h9V11M19 16.5h9M23 14h1M23 19h1", ""),
        "sofa" => ("M6 12V8a2 2 0 012-2h16a2 2 0 012 2v4M3 12h5v3h16v-3h5v8H3zM6 20v2M26 20v2", ""),
        "sink" => ("M3 12h26l-3 8H6zM14 20v3h4v-3M14 12V6a3 3 0 016 0v1", ""),
        "fridge" => {
            ("M10 1h13v22H10zM10 9h13M10 16h13", "M10 1h13v22H10zM10 8h13M20 4v1.5M20 11v4")
        }
        "microwave" => {
            ("M4 6h25v15H4zM23 6v15M26 10v.1M26 14v.1M9 18h9", "M4 6h19v15H4zM7 9h13v9H7z")
        }
        "cupboard" => (
            "M8 2h17v19H8zM8 8.5h17M8 15h17M10 21v2M23 21v2",
            "M8 2h17v19H8zM11 5h9v13h-9zM22.5 11v2",
        ),
        "drawer" => ("M5 5h23v16H5zM5 13h23M14 17h5M7 21v2M26 21v2", "M5 5h23v8H5zM14 9h5"),
        "chest" => (
            "M5 12h23v10H5zM9 12v10M24 12v10",
            "M5 12V9a4 4 0 014-4h15a4 4 0 014 4v3zM15 11h3v4h-3z",
        ),
        _ => ("M5 6h22v15H5z", ""),
    };
    view! {
        <svg class="furniture" data-kind=place.to_owned() viewBox="0 0 32 24" aria-hidden="true">
            <path d=body />
            <path class="door" d=door />
        </svg>
    }
    .into_any()
}
