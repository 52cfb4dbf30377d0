"""A Qt widget that paints through OpenGL. Python opens Qt, and so OpenGL, as a plug-in."""

from PyQt5 import QtCore, QtGui, QtWidgets  # type: ignore[import-not-found]

wanted = QtGui.QSurfaceFormat()
wanted.setVersion(3, 3)
wanted.setProfile(QtGui.QSurfaceFormat.CoreProfile)
QtGui.QSurfaceFormat.setDefaultFormat(wanted)
application = QtWidgets.QApplication([])


class Canvas(QtWidgets.QOpenGLWidget):
    def paintGL(self) -> None:
        gradient = QtGui.QRadialGradient(200, 150, 180)
        gradient.setStops([(0, QtGui.QColor("gold")), (1, QtGui.QColor("teal"))])
        with QtGui.QPainter(self) as painter:
            painter.fillRect(self.rect(), QtCore.Qt.white)
            painter.setBrush(gradient)
            painter.drawPie(40, 30, 360, 260, 30 * 16, 290 * 16)
            painter.drawText(20, 330, "OpenGL 3.3")


canvas = Canvas()
canvas.resize(480, 360)
canvas.show()
application.exec()
