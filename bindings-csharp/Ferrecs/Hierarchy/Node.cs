using System.Runtime.InteropServices;

namespace Ferrecs.Hierarchy;

/// <summary>An entity's neighbours, as the core writes them. Each is an index plus one, or zero for none.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly record struct Node(int Parent, int FirstChild, int LastChild, int Previous, int Next);
