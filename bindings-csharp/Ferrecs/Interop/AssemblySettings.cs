global using Ferrecs.Api;
global using Ferrecs.Engine;
global using Ferrecs.Interop;

using System.Runtime.CompilerServices;

[assembly: DisableRuntimeMarshalling]
[module: SkipLocalsInit]
