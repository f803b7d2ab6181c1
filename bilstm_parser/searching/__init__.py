"""Searching trees and enhanced graphs with the requests of Grew (https://grew.fr/doc/request/)."""
