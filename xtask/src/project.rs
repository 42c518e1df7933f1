//! Writes the project files of the programs that xtask builds.

use std::fmt;
use std::path::Path;

use crate::workspace::{self, PACKAGE_PROJECT, VERSION};

/// How a project gets Ferrecs.
#[derive(Clone, Copy)]
pub enum Reference {
    /// From source. The project must be inside the checkout.
    Checkout,
    /// As a user does.
    Package,
    /// It does not.
    None,
}

/// A console program, set up as `dotnet new` would. It displays as the text of its `.csproj`.
pub struct Project {
    ferrecs: Reference,
    properties: Vec<(&'static str, String)>,
}

impl Project {
    /// A program for one target framework, such as `net8.0`.
    pub fn new(framework: &str, ferrecs: Reference) -> Self {
        let project = Self { ferrecs, properties: Vec::new() }.with("TargetFramework", framework);
        project.with("OutputType", "Exe").with("ImplicitUsings", "enable").with("Nullable", "enable")
    }

    /// Sets a property, in place of any earlier value.
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.properties.retain(|(other, _)| *other != name);
        self.properties.push((name, escape(value)));
        self
    }
}

impl fmt::Display for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "<Project Sdk=\"Microsoft.NET.Sdk\">\n  <PropertyGroup>")?;
        for (name, value) in &self.properties {
            writeln!(formatter, "    <{name}>{value}</{name}>")?;
        }
        let reference = match self.ferrecs {
            Reference::Checkout => format!(r#"<ProjectReference Include="$(FerrecsRoot){PACKAGE_PROJECT}" />"#),
            Reference::Package => format!(r#"<PackageReference Include="Ferrecs" Version="{VERSION}" />"#),
            Reference::None => String::new(),
        };
        writeln!(formatter, "  </PropertyGroup>\n  <ItemGroup>\n    {reference}\n  </ItemGroup>\n</Project>")
    }
}

/// A `nuget.config` that takes Ferrecs from what was packed last, and keeps what it restores in `cache`.
///
/// Properties would not do, because Godot's SDK is itself a package, which is fetched before any project is read.
pub fn nuget_config(cache: &Path) -> String {
    let packed = attribute(&workspace::root().join("artifacts"));
    config(
        cache,
        &format!(
            r#"
    <add key="packed" value="{packed}" />
  </packageSources>
  <packageSourceMapping>
    <clear />
    <packageSource key="packed"><package pattern="Ferrecs" /></packageSource>
    <packageSource key="others"><package pattern="*" /></packageSource>
  </packageSourceMapping>"#
        ),
    )
}

/// A `nuget.config` such as a new user's machine has, but for where it keeps what it restores.
pub fn nuget_config_without_ferrecs(cache: &Path) -> String {
    config(cache, "\n  </packageSources>")
}

/// `rest` closes the list of sources.
fn config(cache: &Path, rest: &str) -> String {
    let others = workspace::nuget_feed().map_or("https://api.nuget.org/v3/index.json".into(), |feed| attribute(&feed));
    let cache = attribute(cache);
    format!(
        r#"<!-- Written by xtask. -->
<configuration>
  <config>
    <add key="globalPackagesFolder" value="{cache}" />
  </config>
  <packageSources>
    <clear />
    <add key="others" value="{others}" />{rest}
</configuration>
"#
    )
}

fn attribute(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// Makes `text` safe inside an XML element or a quoted attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_property_keeps_only_its_last_value_and_stays_text() {
        let project = Project::new("net8.0", Reference::Package).with("OutputType", "R&D <1>").to_string();
        assert_eq!(project.matches("<OutputType>").count(), 1);
        assert!(project.contains("<OutputType>R&amp;D &lt;1></OutputType>"));
    }
}
