"""Prints what VTK's own readers find in the files of a collection: read_vtk.py FILE.pvd"""

import sys
from pathlib import Path
from xml.etree import ElementTree

from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

collection = Path(sys.argv[1])
for entry in ElementTree.parse(collection).iter("DataSet"):
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(collection.parent / entry.attrib["file"]))
    reader.Update()
    data = reader.GetOutput()
    print(f"time {float(entry.attrib['timestep']):.4g}: {data.GetClassName()},", end=" ")
    print(f"{data.GetNumberOfPoints()} points, {data.GetNumberOfCells()} cells")
    print("point 1 at", *(f"{each:.4g}" for each in data.GetPoint(1)))
    arrays = data.GetPointData()
    for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
        values = [array.GetValue(i) for i in range(array.GetNumberOfValues())]
        print(array.GetName(), array.GetDataTypeAsString(), end=" ")
        print(f"sum {sum(values):.5g}, at point 1", *(f"{each:.4g}" for each in array.GetTuple(1)))
