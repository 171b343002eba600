//! Line icons on a 16-unit grid. They are decoration: a label always says the same.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Play,
    Pause,
    Stop,
    Left,
    Right,
    Down,
    Tick,
    Cross,
    Plus,
    Warning,
    Info,
    Hidden,
    Bin,
    Theme,
    Dots,
    Pencil,
    Globe,
    Plug,
    Screen,
    Link,
    Lock,
    Undo,
    Redo,
    Cards,
}

impl Icon {
    pub fn view(self) -> AnyView {
        let path = match self {
            Icon::Play => "M5 3l8 5-8 5z",
            Icon::Pause => "M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z",
            Icon::Stop => "M4 4h8v8H4z",
            Icon::Left => "M10 3.5L5.5 8l4.5 4.5",
            Icon::Right => "M6 3.5L10.5 8 6 12.5",
            Icon::Down => "M4 6l4 4 4-4",
            Icon::Tick => "M3 8.5l3.5 3.5L13 4.5",
            Icon::Cross => "M4 4l8 8M12 4l-8 8",
            Icon::Plus => "M8 3v10M3 8h10",
            Icon::Warning => "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
            Icon::Info => "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M8 7.5V11M8 5v.01",
            Icon::Hidden => "M1.5 8C4.5 2.5 11.5 2.5 14.5 8 11.5 13.5 4.5 13.5 1.5 8M3 14L13 2",
            Icon::Bin => "M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9",
            Icon::Theme => "M8 2a6 6 0 100 12A6 6 0 008 2v12M10 3v10M12 4v8",
            Icon::Pencil => "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8zM9.5 4.2l2.3 2.3",
            Icon::Globe => {
                "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13c-3.6 3.6-3.6 9.4 0 13 3.6-3.6 3.6-9.4 0-13M1.5 8h13"
            }
            Icon::Plug => "M6 1.5v3M10 1.5v3M4 4.5h8V7a4 4 0 01-8 0zM8 11v3.5",
            Icon::Screen => "M1.5 2.5h13M2.5 2.5v8h11v-8M8 10.5v1.5l-2.5 2M8 12l2.5 2",
            Icon::Link => "M6 10l4-4M7 4l1-1a3.5 3.5 0 015 5l-1 1M9 12l-1 1a3.5 3.5 0 01-5-5l1-1",
            Icon::Lock => "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
            Icon::Undo => "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7",
            Icon::Redo => "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
            Icon::Cards => "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
            Icon::Dots => "M3 8h.3M7.9 8h.3M12.7 8h.3",
        };
        let solid = matches!(self, Icon::Play | Icon::Pause | Icon::Stop);
        view! {
            <svg class="icon" class:solid=solid viewBox="0 0 16 16" aria-hidden="true">
                <path d=path />
            </svg>
        }
        .into_any()
    }
}
