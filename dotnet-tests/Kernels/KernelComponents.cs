using System.Numerics;

namespace Ferrecs.Tests.Kernels;

internal record struct Speed(Vector3 Value);

internal record struct Precise(double X, double Y);

internal record struct Cell(int Column, int Row);
