//! What is served without the world: the page's files, which are part of the library, and the health check.

use super::reply::Reply;

macro_rules! files {
    ($($name:literal),+ $(,)?) => { &[$((concat!("/page/", $name), include_str!(concat!("page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = files!(
    "api.js",
    "app.js",
    "archetypes.js",
    "card.js",
    "changes.js",
    "chart.js",
    "dom.js",
    "editors.js",
    "fields.js",
    "icon.svg",
    "inspector.js",
    "layout.css",
    "resources.js",
    "schema.js",
    "search.js",
    "selection.js",
    "status.js",
    "systems.js",
    "theme.css",
    "tree.js",
);

pub(super) fn file(path: &str) -> Option<Reply> {
    let (extension, text) = match path {
        "/" => ("html", include_str!("page/index.html")),
        _ => (path.rsplit('.').next()?, FILES.iter().find(|file| file.0 == path)?.1),
    };
    let media_type = match extension {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    Some(Reply::new(media_type, text))
}
